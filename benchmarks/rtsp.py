"""How late an H.264 camera's frames are over RTSP, and whether it opens when its key frames are 10 s apart.

    apt install gir1.2-gst-rtsp-server-1.0 gstreamer1.0-plugins-good python3-gi
    python -m benchmarks.rtsp [--opencv]

GStreamer's RTSP server relays 1080p at 5 frames a second on loopback. Each frame shows its own number. Its lag runs
from before it is encoded until it is an RGB picture, ready for the follower. The camera is joined just after a key
frame, which is the worst moment.
"""

import argparse
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import av
import cv2
import numpy as np

from winkeye.calibration.geometry import Image
from winkeye.recorder.cameras.addresses import parse_source
from winkeye.recorder.cameras.feed import Feed

RATE, KEY_EVERY_S, MEASURED_S, MOST_LAG_S = 5, 10, 12, 0.5
BITS, BIT_PX = 12, 32

# For the system's Python, which has GStreamer's bindings.
SERVER = """
import gi, sys
gi.require_versions({"Gst": "1.0", "GstRtspServer": "1.0"})
from gi.repository import GLib, Gst, GstRtspServer
Gst.init(None)
server, camera = GstRtspServer.RTSPServer(address="127.0.0.1", service="0"), GstRtspServer.RTSPMediaFactory()
camera.set_launch(
    f"( udpsrc address=127.0.0.1 port={sys.argv[1]} buffer-size=4000000"
    " ! application/x-rtp,media=video,clock-rate=90000,encoding-name=H264 ! rtph264depay"
    " ! video/x-h264,stream-format=byte-stream,alignment=au ! rtph264pay name=pay0 pt=96 )"
)
server.get_mount_points().add_factory("/mat", camera)
server.attach(None)
print(server.get_bound_port(), flush=True)
GLib.MainLoop().run()
"""


def numbered(mat: Image, number: int) -> Image:
    image = mat.copy()
    for bit in range(BITS):
        image[:BIT_PX, bit * BIT_PX : (bit + 1) * BIT_PX] = 255 * (number >> bit & 1)
    return image


def number_on(image: Image) -> int:
    return sum(int(image[BIT_PX // 2, bit * BIT_PX + BIT_PX // 2, 1] > 128) << bit for bit in range(BITS))


def film(port: int, taken_s: list[float], stopped: threading.Event) -> None:
    mat = np.asarray(cv2.imread("sample_images/overhead-1080p.jpg", cv2.IMREAD_COLOR_RGB), np.uint8)
    options = {"preset": "ultrafast", "tune": "zerolatency", "g": str(RATE * KEY_EVERY_S), "crf": "28"}
    with av.open(f"rtp://127.0.0.1:{port}", "w", "rtp") as container:
        stream = container.add_stream("libx264", RATE, options, width=mat.shape[1], height=mat.shape[0])
        began_s = time.monotonic()
        while not stopped.wait(max(0.0, began_s + len(taken_s) / RATE - time.monotonic())):
            frame = av.VideoFrame.from_ndarray(numbered(mat, len(taken_s)))
            taken_s.append(time.monotonic())
            container.mux(stream.encode(frame))


@contextmanager
def camera(taken_s: list[float]) -> Iterator[str]:
    with socket.socket(type=socket.SOCK_DGRAM) as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    stopped = threading.Event()
    filming = threading.Thread(target=film, args=(port, taken_s, stopped))
    with subprocess.Popen(["/usr/bin/python3", "-c", SERVER, str(port)], stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (server.stdout and (rtsp_port := server.stdout.readline().strip())):
                sys.exit("GStreamer's RTSP server didn't start. Install the packages that --help names.")
            filming.start()
            while len(taken_s) < 2 and filming.is_alive():
                time.sleep(0.01)
            yield f"rtsp://127.0.0.1:{rtsp_port}/mat"
        finally:
            stopped.set()
            server.kill()


def through_feed(address: str) -> Iterator[Image]:
    with closing(Feed(parse_source(address))) as feed:
        frame = None
        while not feed.trouble:
            if newer := feed.frame_after(frame, 0.5):
                yield (frame := newer).image
        sys.exit(feed.trouble)


def through_opencv(address: str) -> Iterator[Image]:
    capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG)
    while (read := capture.read())[0]:
        yield np.asarray(cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB), np.uint8)
    sys.exit("OpenCV gave no picture.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--opencv", action="store_true", help="read with OpenCV's VideoCapture, to compare")
    read = through_opencv if parser.parse_args().opencv else through_feed
    taken_s: list[float] = []
    arrivals: list[tuple[float, int]] = []
    with camera(taken_s) as address:
        joined_s = time.monotonic()
        for image in read(address):
            arrivals.append((time.monotonic(), number_on(image)))
            if arrivals[-1][0] - arrivals[0][0] > MEASURED_S:
                break
    lags_s = [arrived_s - taken_s[number] for arrived_s, number in arrivals]
    (first_s, first), (_, last) = arrivals[0], arrivals[-1]
    print(f"First picture after {first_s - joined_s:.1f} s, with key frames {KEY_EVERY_S} s apart")
    print(
        f"{len(lags_s)} of {last - first + 1} frames: median lag {np.median(lags_s):.2f} s, worst {max(lags_s):.2f} s"
    )
    if max(lags_s) >= MOST_LAG_S:
        sys.exit(f"The lag should be under {MOST_LAG_S} s.")


if __name__ == "__main__":
    main()
