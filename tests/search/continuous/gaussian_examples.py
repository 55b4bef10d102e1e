"""Landscapes that several of these tests share."""

import json

import numpy as np

from search.continuous.gaussians import Gaussians


def reference_landscape(reference):
    stored = json.loads((reference / "msg_2d.json").read_text())
    arrays = (np.array(stored[key]) for key in ("means", "inv_covariances", "heights"))
    return Gaussians(stored["bounds"][0][1], *arrays), stored["check_points"]


def round_peaks(boundary, means, variances, heights):
    means = np.array(means, float)
    precisions = np.eye(means.shape[1]) / np.array(variances, float)[:, None, None]
    return Gaussians(float(boundary), means, precisions, np.array(heights, float))


def log_heights(gaussians, points):
    """The formula as it is written: a row for each point, and a column for each peak."""
    offsets = np.asarray(points)[:, None] - gaussians.means
    squares = np.einsum("pki,kij,pkj->pk", offsets, gaussians.precisions, offsets)
    return np.log(gaussians.heights) - squares / (2 * gaussians.dimension)
