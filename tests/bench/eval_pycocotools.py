"""usage: eval_pycocotools.py TRUTH RESULTS ...    Prints the twelve figures of each pair as a line of JSON."""
import contextlib
import json
import sys

from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

for truth_path, results_path in zip(sys.argv[1::2], sys.argv[2::2]):
    with contextlib.redirect_stdout(None):
        truth = COCO(truth_path)
        evaluation = COCOeval(truth, truth.loadRes(results_path), "bbox")
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    print(json.dumps([round(figure, 9) if figure >= 0 else None for figure in evaluation.stats.tolist()]))
