"""usage: collector_opencv.py RAW.png RGBDEMO.yml OURS.png

Prints the CPU milliseconds that OpenCV takes to convert and register one frame, and the percentage of shared
pixels on which ours agrees within 1%.
"""

import sys
import time

import cv2
import numpy as np

FRAMES = 20

cv2.setNumThreads(1)
raw = cv2.imread(sys.argv[1], cv2.IMREAD_UNCHANGED)
storage = cv2.FileStorage(sys.argv[2], cv2.FILE_STORAGE_READ)
color, distortion, depth, rotation, translation = (
    storage.getNode(name).mat() for name in ("rgb_intrinsics", "rgb_distortion", "depth_intrinsics", "R", "T")
)
pose = np.linalg.inv(np.vstack([np.hstack([rotation, translation]), [0, 0, 0, 1]]))
millimetres = 1000 / (3.1532 - 0.0028944 * np.arange(2048))
table = np.where((millimetres > 0) & (millimetres < 10000), millimetres, 0).round().astype(np.uint16)

start = time.process_time()
for _ in range(FRAMES):
    registered = cv2.rgbd.registerDepth(depth, color, distortion, pose, table.take(raw), (640, 480))
elapsed = time.process_time() - start

ours = cv2.imread(sys.argv[3], cv2.IMREAD_UNCHANGED).astype(float)
both = (registered > 0) & (ours > 0)
print(1000 * elapsed / FRAMES, 100 * np.mean(abs(ours[both] / registered[both] - 1) < 0.01))
