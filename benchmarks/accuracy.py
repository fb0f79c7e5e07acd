"""The docs' tables of symbol thresholds and of polyline errors, on generated test data."""

import argparse

import numpy as np
import shapely
from real_plans import exploded
from scipy.spatial import KDTree

import cadvision
from cadvision.datasets.boundaries import AddNoise, Kaleidoshapes
from cadvision.datasets.plans.plan import generate_plan
from cadvision.evaluation.spotting.panoptic import PanopticMetric


def thresholds(weights: str | None) -> None:
    model = cadvision.SpottingInferencer(weights=weights).model
    plans = [exploded(generate_plan(3, index)) for index in range(30)]
    pairs = [(plan, model.spot(plan)) for plan in plans]
    for least in (0.25, 0.5, 0.7, 0.9):
        counts = []
        for truth, found in pairs:
            unsure = (found.symbol >= 0) & (found.score < least)
            kept = found.replace(label=found.label * ~unsure, symbol=np.where(unsure, -1, found.symbol))
            counts.append(PanopticMetric().compare(truth, kept)[:, truth.classes.is_thing].sum(1))
        right, _, invented, missed = np.sum(counts, 0)
        print(f"| {least} | {right / (right + invented):.2f} | {right / (right + missed):.2f} |")


def polylines(weights: str | None) -> None:
    finder = cadvision.BoundaryInferencer(weights=weights)
    shapes = Kaleidoshapes(split="test", antialias=1, gray=0)
    for level in (0, 0.3):
        errors, gaps, misses = [], [], []
        for index in range(32):
            sample = AddNoise((level, level), {"gaussian": 1})(shapes[index])
            scene = shapes.scene(np.random.default_rng((shapes.seed, shapes.first + index)))
            curves = finder(sample["img"]).curves
            lines = shapely.MultiLineString(curves.polylines)
            for line in lines.geoms:
                x, y = shapely.get_coordinates(line.interpolate(np.arange(0, line.length))).T
                errors.extend(scene.distance(x[None], y[None])[0])
            true_pixels = shapely.points(np.argwhere(sample["gt_boundaries"][0])[:, ::-1])
            gaps.extend(shapely.distance(true_pixels, lines))
            misses.extend(
                KDTree(sample["gt_corners"]).query(np.vstack([curves.corners, curves.junctions]))[0]
            )
        shares = f"{np.mean(np.less(gaps, 2)):.0%} | {np.mean(np.less(misses, 3)):.0%}"
        print(f"| {level} | {np.mean(errors):.2f} px | {shares} |")


if __name__ == "__main__":
    tables = {"thresholds": thresholds, "polylines": polylines}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--weights", help="for the job's default model")
    args = parser.parse_args()
    tables[args.table](args.weights)
