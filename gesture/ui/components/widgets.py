"""Small pieces that several pages show."""

import re

import cv2
import numpy as np
import streamlit as st

from gesture.drawing import stage_pictures
from gesture.model.model import Model
from gesture.model.prediction import Prediction
from gesture.sources.frame import Frame

_TILE = 320  # pixels on a side


def plain(text: object) -> str:
    """Markdown that reads as `text` itself."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", str(text))


def sentence(message: object) -> str:
    """Messages are written to follow a file's name; on a page they stand alone."""
    text = str(message)
    starts_with_word = re.match(r"[a-z']+ ", text) and not re.match(r"[^:]*\.\w+:", text)
    return (text[0].upper() + text[1:] if starts_with_word else text) + ("" if text.endswith(".") else ".")


def show_error(message: object) -> None:
    st.error(plain(sentence(message)), icon=":material/error:")


def tile(picture: np.ndarray, side: int = _TILE) -> np.ndarray:
    """`picture` in the middle of a black square, so that pictures of any shape line up."""
    scale = side / max(picture.shape[:2])
    height, width = (max(1, round(length * scale)) for length in picture.shape[:2])
    top, left = (side - height) // 2, (side - width) // 2
    square = np.zeros((side, side, 3), np.uint8)
    blend = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    square[top : top + height, left : left + width] = cv2.resize(
        picture, (width, height), interpolation=blend
    )
    return square


def show_stages(frame: Frame, model: Model) -> None:
    """Each stage's picture, side by side."""
    pictures = stage_pictures(frame, model.patch_version(frame.kind), model.takes_doubtful(frame.kind))
    with st.grid(columns=5, min_column_width=130):
        for number, (title, picture) in enumerate(pictures.items(), 1):
            st.image(tile(picture), f"{number}\\. {title}", width="stretch", channels="BGR", alt=title)


def show_prediction(prediction: Prediction) -> None:
    """The answer, its confidence and a bar for each class."""
    if prediction.status == "error":
        show_error(prediction.message)
        return
    if prediction.status == "no_hand":
        advice = f" {plain(sentence(prediction.message))}" if prediction.message else ""
        st.info(f"No raised hand was found in this frame.{advice}", icon=":material/search_off:")
        return
    with st.container(horizontal=True, border=True, gap="medium", vertical_alignment="center"):
        st.metric("Gesture", plain(prediction.label or "unknown"), width="content")
        if prediction.status == "ok":
            st.metric("Confidence", f"{prediction.confidence:.0%}", width="content")
        with st.container(), st.grid(columns=6, min_column_width=90):
            for label, probability in prediction.probabilities.items():
                st.progress(min(probability, 1.0), f"**{plain(label)}** &nbsp; :gray[{probability:.0%}]")
