"""Says what the next model will know, starts its training, and follows it."""

import os
from functools import partial

import streamlit as st

from gesture.errors import GestureError, InputError
from gesture.evaluation.phrases import count as counted
from gesture.hands import NEWEST_VERSIONS
from gesture.model.model import Model
from gesture.model.prediction import NONE, OTHER
from gesture.sources.datasets.labels import folded
from gesture.storage.names import MAX_LENGTH
from gesture.training import plans
from gesture.training.advice import listed
from gesture.training.report import CAMERAS
from gesture.training.workspace_job import Request, WorkspaceJob
from gesture.ui import importer, session, trainer
from gesture.ui.components.storing import at_once, show_failure
from gesture.ui.components.widgets import plain, show_error
from gesture.ui.pages.teach.cameras import show_gestures

_NO_BASE = "Nothing: only my gestures"
_POLL_SECONDS = 0.5
_RENEWED = " (new finder)"


def show_training() -> None:
    models, labels = session.models(), session.workspace().labels()
    stock = plans.stock_of(session.workspace())
    bases = [*list(models)[:2], _NO_BASE, *list(models)[2:]]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        base = st.selectbox(
            "Add my gestures to", bases, format_func=session.short_name, key="base", persist_state="session"
        )
        st.text_input("Model name", "my model", key="model-name", width=160, persist_state="session")
        is_busy = bool(trainer.running()) or importer.running()
        st.button("Train", type="primary", disabled=is_busy or not labels, on_click=at_once("train", _train))
    with st.container():
        show_failure("train")
        try:
            if labels and not trainer.running():
                _show_plan(stock, None if base == _NO_BASE else session.load(models[base]), base)
        except GestureError as error:
            show_error(error)
    job = trainer.followed()
    if job and job.status.state == "running":
        _follow(job)
        return
    if job:
        trainer.heard(job)
        st.session_state["trained"] = job
        if job.status.state == "done" and job.output.exists():
            session.pick_model(job.output)
            st.rerun()  # the picker is already drawn
    if "trained" in st.session_state:
        _tell_outcome(st.session_state["trained"])
    try:
        _offer_renewal(stock)
    except GestureError as error:
        show_error(error)


def _train() -> None:
    base, models = st.session_state["base"], session.models()
    if base != _NO_BASE and base not in models:
        raise InputError(f"the model {base} is gone; choose another to add to")
    _start(Request(st.session_state["model-name"], base != _NO_BASE, models.get(base)))


def _start(request: Request) -> None:
    trainer.start(request)
    trainer.followed()


def _show_plan(stock: plans.Stock, base: Model | None, base_name: str) -> None:
    plan = plans.extension_plan(stock, base)
    gone = plans.without_samples(plan, base, session.load(plans.shipped_base(base))) if base else []
    if plan.works:
        show_gestures("The new model will know", plan.known, gone)
    if obstacles := _obstacles(plan):
        st.warning(plain(" ".join(obstacles)), icon=":material/warning:")
    if base is None or base_name in (session.SHIPPED, session.SHIPPED_SIGNS):
        return
    name = f"“{session.short_name(base_name)}”"
    lines = [f"It keeps all that {name} has learnt, also from frames that you have deleted since."]
    if gone:
        verbs = "has no samples here, but lives" if len(gone) == 1 else "have no samples here, but live"
        lines.insert(0, f"{listed(gone)} {verbs} on through {name}.")
    if plans.has_older_finder(base):
        lines.append("It also stays on that model’s older hand finder.")
    (st.warning if gone else st.caption)(plain(" ".join(lines)))
    st.button(
        "Start again from the shipped model",
        icon=":material/restart_alt:",
        on_click=st.session_state.update,
        kwargs={"base": session.SHIPPED_SIGNS if plans.shipped_base(base) else session.SHIPPED},
    )


def _obstacles(plan: plans.Plan) -> list[str]:
    lines = [
        f"The samples from {CAMERAS[kind]} can’t be learnt: they show only {listed([label])}, and a model "
        "needs two labels for each camera."
        for kind, label in plan.left_out.items()
    ]
    if plan.without_hands:
        lines.append(
            f"No sample of {listed(plan.without_hands)} shows a hand. Add some that do, or delete them."
        )
    return lines or ["There are no samples to learn from: a test split is only tested on."] * (not plan.works)


def _offer_renewal(stock: plans.Stock) -> None:
    path, model = session.model_path(), session.recognizer()
    if path is None or not plans.has_older_finder(model):
        return
    names = plans.renewed_labels(stock, model)
    plan = plans.renewal_plan(stock, names, model, session.load(plans.shipped_base(model)))
    lines = [f"“{path.stem}” uses an older hand finder, and keeps working as it is."]
    older = [kind for kind in model.classifiers if model.patch_version(kind) < NEWEST_VERSIONS[kind]]
    if lacking := [kind for kind in older if not plan.taught.get(kind)]:
        lines.append(
            f"It can’t be trained again with the newest, since too few of its gestures have samples from "
            f"{CAMERAS[lacking[0]]} here."
        )
        st.info(plain(" ".join(lines)), icon=":material/upgrade:")
        return
    taught = sorted({label for labels in plan.taught.values() for label in labels})
    lines.append(f"A new model beside it can learn {listed(taught)} from your samples.")
    for kind, lost in plans.lost_gestures(model, plan, names).items():
        lines.append(f"It won’t know {listed(lost)} with {CAMERAS[kind]}, for want of such samples.")
    lines += [
        f"{listed([label])} takes the place of {listed([name])}."
        for label, name in names.items()
        if folded(label) != folded(name)
    ]
    st.info(plain(" ".join(lines)), icon=":material/upgrade:")
    show_gestures("That model will know", plan.known)
    name = path.stem[: MAX_LENGTH - len(_RENEWED)] + _RENEWED
    request = Request(
        name, plans.extends_shipped(model), plans.shipped_base(model), only=[*taught, OTHER, NONE]
    )
    st.button("Train it again with the newest finder", on_click=at_once("train", partial(_start, request)))


@st.fragment(run_every=_POLL_SECONDS)
def _follow(job: WorkspaceJob) -> None:
    if job.status.state != "running":
        st.rerun()
    progress = job.status.progress
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(progress.done / max(progress.total, 1), 1.0), f"{progress.stage}…")
        st.button("Cancel", on_click=job.cancel)


def _tell_outcome(job: WorkspaceJob) -> None:
    status = job.status
    if status.state == "failed":
        show_error(status.message)
    elif status.state == "cancelled":
        st.info("Training was cancelled. Your samples and models are as they were.")
    elif status.state == "done" and job.output == session.model_path():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.success(f"**{plain(job.output.stem)}** is trained, and in use.", icon=":material/check:")
            if st.button("Try it live", type="primary", icon=":material/videocam:"):
                session.go_to("Live")
    if status.skipped:
        with st.expander(f"Left out: {counted(sum(one.frames for one in status.skipped), 'frame')}"):
            samples = str(session.workspace().samples)
            st.text(
                "\n".join(
                    f"{one.path.removeprefix(samples + os.sep)}: {one.reason}" for one in status.skipped
                )
            )
