"""`gesture watch` from its command line to the real targets."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from datetime import datetime
from itertools import groupby, pairwise
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from moving_photos import film_moves
from rendered_photos import photo_of, webcam_frame
from servers.broker import Mosquitto
from servers.cameras import MjpegCamera, RtspCamera
from servers.desktop import Desktop
from servers.process import PATIENCE, free_port, wait_for
from servers.web import Hook
from threadpoolctl import threadpool_info, threadpool_limits

from gesture.bundled import bundled
from gesture.cli import main
from gesture.errors import InputError
from gesture.sources.cameras import streams
from gesture.sources.frame import Frame

FPS = 5
AVAILABILITY = "gesture/study/availability"

pytestmark = pytest.mark.usefixtures("hand_networks")


def picture(shown):
    """A digit, or "." for an empty room, "v" for a 5 that hangs down, "+" for a 2 to the left of a 3."""
    if shown == "+":
        return webcam_frame((photo_of("2"), 10, 300), (photo_of("3"), 330, 300))[::2, ::2].copy()
    photos = [] if shown == "." else [photo_of("5")[::-1] if shown == "v" else photo_of(shown)]
    return webcam_frame(*[(photo, 10, 300) for photo in photos])[::2, ::2].copy()


@pytest.fixture
def watch(tmp_path, capfd):
    """Runs the command in this process. A source that is text is filmed first: a character for 1.4 s."""

    def run(source, *arguments, rules=None):
        if isinstance(source, str) and not streams.is_url(source):
            shown, source = source, tmp_path / "clip.avi"
            video = cv2.VideoWriter(str(source), cv2.VideoWriter.fourcc(*"MJPG"), FPS, (320, 240))
            for pixels in map(picture, shown):
                for _ in range(7):
                    video.write(pixels)
            video.release()
        if rules is not None:
            (tmp_path / "rules.toml").write_text(rules)
            arguments += ("--rules", tmp_path / "rules.toml")
        with pytest.raises(SystemExit) as stopped:
            main(["watch", *map(str, [source, *arguments])])
        out, err = capfd.readouterr()
        records = [json.loads(line) for line in out.splitlines()]
        labels = [record["label"] for record in records]
        said = [line.removeprefix("gesture: ") for line in err.splitlines()]
        return SimpleNamespace(code=stopped.value.code, records=records, labels=labels, said=said)

    return run


def test_an_event_has_its_clock_and_box_and_its_release_on_request(watch):
    began = datetime.now().astimezone()
    run = watch("2.", "--releases")
    event, release = run.records
    assert (run.code, run.said, list(event)) == (0, [], ["time", "label", "confidence", "clock", "box"])
    assert began <= datetime.fromisoformat(event["clock"]) <= datetime.fromisoformat(release["clock"])
    x, y, width, height = event["box"]
    assert (x < 80 < x + width < 170, y < 100 < y + height < 200) == (True, True)
    assert (release["label"], release["released"], release["time"] > 1.4) == ("2", True, True)


@pytest.mark.parametrize(
    ("shown", "arguments", "labels"),
    [
        ("+", ["--hands", 2], ["5"]),
        ("2", ["--hands", 2, "--hold", 0.9], ["2"]),  # it ends during the wait for a second hand
        ("223", ["--hold", 1.6], ["2"]),
        ("2", ["--min-confidence", 1], []),
        ("23", ["--only", "3,4"], ["3"]),
        ("+", ["--zone", "0.5,0,0.5,1"], ["3"]),
        ("v", [], []),
        ("v", ["--no-raised"], ["5"]),
        ("v", ["--rotate", 180], ["5"]),
    ],
)
def test_each_option_reaches_the_stream(watch, shown, arguments, labels):
    run = watch(shown, *arguments)
    assert (run.code, run.labels) == (0, labels)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--hands", 3], "hands"),
        (["--hold", -1], "hold must be"),
        (["--only", "fist"], "no gesture 'fist'"),
        (["--zone", "0,0,640,480"], "fractions"),
        (["--rotate", 45], "rotate must be"),
        (["--dry-run"], "needs --rules"),
        (["--rules", "missing.toml"], "missing.toml: No such file"),
    ],
)
def test_a_bad_option_exits_with_2(watch, arguments, cause):
    run = watch(".", *arguments)
    assert (run.code, len(run.said), cause in run.said[0]) == (2, 1, True)


def test_under_rules_a_hand_must_be_raised_and_flags_win_over_the_file(watch):
    rules = 'rule = [{gesture = 5, run = ["true"]}]\n'
    assert watch("v", rules=rules).labels == []
    assert watch("v", rules=f"{rules}watch = {{raised = false}}").labels == ["5"]
    run = watch("v", "--no-raised", "--only", "5", rules=f"{rules}watch = {{raised = true, only = [1]}}")
    assert (run.labels, run.said) == (["5"], [])


def test_a_steady_gesture_that_is_ignored_is_explained_once(watch):
    (said,) = watch("vvv.vvv").said
    assert ("points down" in said, "--rotate" in said, "--no-raised" in said) == (True, True, True)
    assert watch("v.v.").said == []
    assert watch("222", "--zone", "0.5,0,0.5,1").said == [
        "a steady gesture is being ignored (the hand is outside the zone)."
    ]


def test_rules_switch_moves_on_and_act_on_each(watch, tmp_path):
    with Hook() as hook:
        moments = {"up": 'gesture = 2, move = "up"', "two": "gesture = 2", "swipe": 'gesture = "swipe_right"'}
        moments["dial"] = 'gesture = 5, move = "anticlockwise"'
        rules = ", ".join(f'{{{moment}, get = "{hook.url}/{name}"}}' for name, moment in moments.items())
        run = watch(film_moves(tmp_path / "moves.avi"), "--mirrored", rules=f"rule = [{rules}]")
    paths = [post.path for post in hook.posts]
    assert [path for path, _ in groupby(paths)] == ["/two", "/up", "/dial", "/swipe"]
    assert (len(paths), paths.count("/dial") >= 5, run.said) == (len(run.records), True, [])
    run = watch(".", "--no-moves", rules='rule = [{gesture = "swipe_left", run = ["true"]}]')
    assert run.said == ["the rules use moves, which are switched off"]


def test_bad_rules_are_named_before_the_camera_opens(watch, monkeypatch):
    monkeypatch.setitem(streams.CAMERAS, streams._NUMBERED, lambda *_: pytest.fail("it was opened"))
    run = watch(0, rules='rule = [{gesture = 9, key = "a"}, {gesture = 1, psot = "x"}]')
    assert (run.code, [line.split(": ")[1] for line in run.said]) == (2, ["rule 1", "rule 2"])


def test_a_dry_run_says_what_it_would_do_and_does_nothing(watch, tmp_path):
    with Hook() as hook:
        rules = f"""
            arm = 5
            mqtt = {{url = "mqtt://me:hunter2@127.0.0.1:{free_port()}", name = "study"}}
            rule = [{{gesture = 2, post = "{hook.url}/api/webhook/hunter2"}},
                {{gesture = 2, run = ["touch", '{tmp_path}/made', "a b", "{hook.url}/hunter2"]}}]
        """
        run = watch("252", "--dry-run", rules=rules)
    assert [line for line in run.said if line != "[mqtt] would publish the event to gesture/study/event"] == [
        "not armed: show 5 first",
        "armed for 5 s",
        f"rule 1 would post to {hook.url}/***",
        f"rule 2 would run touch {tmp_path}/made 'a b' '{hook.url}/***'",
    ]
    assert (run.code, len(run.said), hook.posts, (tmp_path / "made").exists()) == (0, 5, [], False)


def test_the_broker_hears_only_of_armed_gestures_and_of_the_arming(watch, tmp_path):
    with Mosquitto(tmp_path) as broker:
        rules = f'arm = 5\narmed_for = 1.5\nmqtt = {{url = "{broker.url}", name = "study"}}'
        run = watch("352.4", "--releases", rules=rules)
        wait_for(lambda: broker.texts(AVAILABILITY)[-2:] == ["online", "offline"])
    types = [json.loads(text)["event_type"] for text in broker.texts("gesture/study/event")]
    assert (run.labels[::2], types) == (list("3524"), ["2", "2_released"])
    assert run.said == ["armed for 1.5 s", "no longer armed"]
    (sensor,) = map(json.loads, broker.texts("homeassistant/binary_sensor/gesture_study/armed/config"))
    assert broker.texts(sensor["state_topic"]) == ["OFF", "ON", "OFF"]
    (entity,) = map(json.loads, broker.texts("homeassistant/event/gesture_study/config"))
    assert set(types) < set(entity["event_types"])


def test_a_rule_acts_on_a_release_and_the_last_comes_with_the_end(watch):
    with Hook() as hook:
        watch("2.2", rules=f'rule = [{{gesture = 2, when = "released", post = "{hook.url}"}}]')
    assert [(post.body["label"], post.body["released"]) for post in hook.posts] == [("2", True)] * 2


def test_a_repeat_pauses_while_the_picture_is_frozen(watch, monkeypatch):
    def camera(*_):
        noise = np.random.default_rng(0)
        for index in range(10 * FPS):
            pixels = picture("1")
            if not 2 * FPS <= index < 8 * FPS:
                pixels = cv2.add(pixels, noise.integers(0, 3, pixels.shape, np.uint8))
            pixels[:10, -40:] = index  # A clock runs on.
            print(f"at {index / FPS}", file=sys.stderr)
            yield Frame(pixels, "colour", time=index / FPS)

    monkeypatch.setitem(streams.CAMERAS, streams._NUMBERED, camera)
    run = watch(
        0, "--no-reconnect", "--dry-run", rules='rule = [{gesture = 1, run = ["true"], repeat = 0.4}]'
    )
    times = [float(at[3:]) for at, line in pairwise(run.said) if "would" in line]
    counts = np.histogram(times, [0, 3.3, 8, 10])[0]
    assert (run.labels, counts[0] >= 6, counts[1], counts[2] >= 4) == (["1"], True, 0, True)
    assert sum("frozen" in line for line in run.said) == 1


def test_a_recording_ends_after_its_actions_and_a_dead_target_stops_no_other(watch, tmp_path):
    dead, log = f"http://127.0.0.1:{free_port()}", tmp_path / "log"
    script = 'sleep 3; echo $GESTURE_LABEL > "$0"'  # longer than a stop would wait for
    with Hook() as hook:
        rules = f"""rule = [
            {{gesture = 2, post = "{dead}/key/hunter2"}}, {{gesture = 3, post = "{dead}/key/hunter2"}},
            {{gesture = 2, post = "{hook.url}"}}, {{gesture = 3, post = "{hook.url}"}},
            {{sequence = [2, 3], run = ["sh", "-c", '{script}', '{log}'], timeout = 90}},
        ]"""
        run = watch("23", rules=rules)
    assert (run.code, run.said) == (0, [f"rule 1: can't post to {dead}/*** (Connection refused)"])
    assert ([post.body for post in hook.posts], log.read_text()) == (run.records, "3\n")


def test_a_hook_that_hangs_costs_no_frame(watch, monkeypatch):
    def camera(*_):
        for index, shown in enumerate("2" * 7 + "3" * 7):
            yield Frame(picture(shown), "colour", time=index / FPS)
        wait_for(lambda: len(hook.posts) == 2)
        hook.answer.set()
        raise InputError("unplugged")

    monkeypatch.setitem(streams.CAMERAS, streams._NUMBERED, camera)
    with Hook() as hook:
        slow = f'{{gesture = 2, post = "{hook.url}/slow", timeout = 3600}}'
        run = watch(0, "--no-reconnect", rules=f'rule = [{slow}, {{gesture = 3, post = "{hook.url}/"}}]')
    assert (run.code, run.said, hook.labels("/")) == (1, ["unplugged"], ["3"])


def test_a_webcam_is_waited_for_on_request_and_one_thread_does_the_work(watch, monkeypatch):
    attempts, pools = iter([None, "2", None, None, "3"]), []

    def camera(*_):
        if (shown := next(attempts, "")) == "":
            raise SystemExit(0)
        for index in range(7 if shown else 0):
            yield Frame(picture(shown), "colour", time=index / FPS)
        pools.extend([cv2.getNumThreads(), *(pool["num_threads"] for pool in threadpool_info())])
        raise InputError("It is unplugged.")

    monkeypatch.setitem(streams.CAMERAS, streams._NUMBERED, camera)
    monkeypatch.setattr("gesture.sources.cameras.reconnect.sleep", lambda _: None)
    with threadpool_limits(2):
        run = watch(0, "--reconnect", "--releases")
    away = "It is unplugged. Waiting for it."
    assert run.said == [away, "The camera is there now.", away, "The camera is back.", away]
    assert ["released" in record for record in run.records] == [False, True] * 2
    assert set(pools) == {1}


@pytest.mark.slow
def test_a_gesture_that_is_held_through_an_outage_acts_once(tmp_path):
    shown, rules = [picture("2")], tmp_path / "rules.toml"
    with MjpegCamera(lambda _: shown[0], FPS) as camera, Hook() as hook:
        rules.write_text(
            f'rule = [{{gesture = 2, post = "{hook.url}"}}, {{gesture = 3, post = "{hook.url}"}}]'
        )
        with service(tmp_path, camera.url, "--rules", rules):
            wait_for(lambda: hook.posts)
            camera.kill()
            camera.start()
            wait_for(lambda: "The camera is back" in (tmp_path / "err").read_text())
            back = len(camera.film.times)
            wait_for(lambda: len(camera.film.times) > back + 2 * FPS)
            shown[0] = picture("3")
            wait_for(lambda: "3" in hook.labels())
    assert hook.labels() == ["2", "3"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["watch", "rtsp://me:hunter2@127.0.0.1:{port}/live"],
        ["watch", "http://127.0.0.1:{port}/video?user=me&pwd=hunter2"],
        ["watch", "rstp://me:hunter2@127.0.0.1:{port}/live"],
        ["watch", "rtsp://me:hunter2/@127.0.0.1:{port}"],
        ["watch", "0", "rtsp://me:hunter2@127.0.0.1:{port}"],
        ["app", "rtsp://me:hunter2@127.0.0.1:{port}"],
        ["app", "--camera", "me:hunter2@127.0.0.1:{port}"],
    ],
)
def test_a_url_that_fails_exits_with_2_and_keeps_its_password(arguments, capfd):
    with pytest.raises(SystemExit) as stopped:
        main([argument.format(port=free_port()) for argument in arguments])
    out, err = capfd.readouterr()
    assert (stopped.value.code, out, err.count("\n"), "hunter2" in err) == (2, "", 1, False)


def test_the_setting_for_windows_webcams_is_made_before_opencv_loads():
    script = """
import os, sys
name = "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"
os.environ.pop(name, None)
def note(event, arguments):
    if event == "import" and arguments[0] == "cv2":
        print(os.environ.get(name), flush=True)
        os._exit(0)
sys.addaudithook(note)
from gesture.cli import main
main(["watch", "missing.avi"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=bundled(""), text=True) == "0\n"


@contextmanager
def service(folder, *arguments, **environment):
    """The command as its own process, with its output in files."""
    with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
        command = [sys.executable, "-m", "gesture", "watch", *arguments]
        process = subprocess.Popen(command, stdout=out, stderr=err, env=os.environ | environment)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def test_it_outlives_its_camera_and_its_broker_and_ends_cleanly(tmp_path):
    pytest.importorskip("Xlib", reason="needs the keys extra")
    shown, rules = [picture("2")], tmp_path / "rules.toml"

    def has_said(words):
        return wait_for(lambda: words in (tmp_path / "err").read_text(), repr(words))

    def show(digit, count):
        shown[0] = picture(digit)
        wait_for(lambda: len(hook.posts) == len(desktop.keys()) == count, f"the actions for {digit}")

    with (
        RtspCamera(lambda _: shown[0], FPS, ("me", "hunter2")) as camera,
        Mosquitto(tmp_path, ("me", "hunter2")) as broker,
        Hook() as hook,
        Desktop(tmp_path) as desktop,
    ):
        actions = [f'post = "{hook.url}"', 'key = "right"', 'mqtt = "lamp"\npayload = "on"']
        rules.write_text(
            f'[mqtt]\nurl = "{broker.url.replace("://", "://me:hunter2@")}"\nname = "study"\n'
            + "".join(f"[[rule]]\ngesture = {n}\n{one}\ntimeout = 90\n" for n in "235" for one in actions)
        )
        environment = {"DISPLAY": desktop.display, "GESTURE_CAMERA_PASSWORD": "hunter2"}
        with service(
            tmp_path, camera.url.replace("://", "://me@"), "--rules", rules, **environment
        ) as process:
            show("2", 1)
            wait_for(lambda: broker.texts("lamp"))
            broker.kill()
            has_said("can't use the broker")
            show("3", 2)
            broker.start()
            has_said(f"the broker at {broker.url} is back")
            wait_for(lambda: broker.texts(AVAILABILITY)[-1] == "online")
            camera.kill()
            wait_for(lambda: broker.texts(AVAILABILITY)[-1] == "offline")
            shown[0] = picture("5")
            camera.start()
            show("5", 3)
            wait_for(lambda: len(broker.texts("lamp")) == 2)
            assert broker.texts(AVAILABILITY)[-1] == "online"
            process.send_signal(signal.SIGTERM)
            assert process.wait(PATIENCE) == 0
            wait_for(lambda: broker.texts(AVAILABILITY)[-1] == "offline")
    assert [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()] == [
        post.body for post in hook.posts
    ]
    assert (hook.labels(), desktop.keys()) == (["2", "3", "5"], ["Right"] * 3)
    assert [json.loads(text)["event_type"] for text in broker.texts("gesture/study/event")] == ["2", "5"]
    assert (tmp_path / "err").read_text().splitlines()[-4:] == [
        f"gesture: can't use the broker at {broker.url} (the connection was lost); trying again",
        f"gesture: the broker at {broker.url} is back",
        f"gesture: The camera at rtsp://127.0.0.1:{camera.port}/*** stopped sending. Waiting for it.",
        "gesture: The camera is back.",
    ]
    assert "hunter2" not in (tmp_path / "err").read_text()


def test_a_crash_makes_the_entity_unavailable(tmp_path):
    rules = tmp_path / "rules.toml"
    with Mosquitto(tmp_path) as broker, MjpegCamera(lambda _: picture("."), FPS) as camera:
        rules.write_text(f'mqtt = {{url = "{broker.url}", name = "study"}}')
        with service(tmp_path, camera.url, "--rules", rules):
            wait_for(lambda: broker.texts(AVAILABILITY)[-1:] == ["online"])
        wait_for(lambda: broker.texts(AVAILABILITY)[-1] == "offline")


@pytest.mark.slow
def test_two_watchers_have_a_name_each_and_one_that_stops_leaves_the_other_online(tmp_path):
    rules, folders, state = tmp_path / "rules.toml", [tmp_path / "a", tmp_path / "b"], str(tmp_path)
    second = "gesture/study_2/availability"
    with Mosquitto(tmp_path) as broker, MjpegCamera(lambda _: picture("."), FPS) as camera:
        rules.write_text(f'mqtt = {{url = "{broker.url}", name = "study"}}')
        for folder in folders:
            folder.mkdir()
        with service(folders[0], camera.url, "--rules", rules, XDG_STATE_HOME=state):
            wait_for(lambda: broker.texts(AVAILABILITY)[-1:] == ["online"])
            with service(folders[1], f"{camera.url}?lens=2", "--rules", rules, XDG_STATE_HOME=state):
                wait_for(lambda: broker.texts(second)[-1:] == ["online"])
            wait_for(lambda: broker.texts(second)[-1] == "offline")
            assert broker.texts(AVAILABILITY)[-1] == "online"
    assert "so this one is study_2" in (folders[1] / "err").read_text()


def test_a_key_that_cannot_be_sent_is_refused_before_the_camera_opens(tmp_path):
    pytest.importorskip("Xlib", reason="needs the keys extra")
    (tmp_path / "rules.toml").write_text('rule = [{gesture = 1, key = "ctrl+f13"}]')
    with (
        Desktop(tmp_path) as desktop,
        service(
            tmp_path, "missing.avi", "--rules", tmp_path / "rules.toml", DISPLAY=desktop.display
        ) as process,
    ):
        assert process.wait(PATIENCE) == 2
    refusal = "rule 1: can't press ctrl+f13 (the keyboard's layout has no f13 key)"
    assert refusal in (tmp_path / "err").read_text()
