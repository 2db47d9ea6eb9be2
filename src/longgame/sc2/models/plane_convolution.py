"""The first layer of a CNN that reads a game's planes."""

from itertools import product

import numpy as np
import torch
from torch import Tensor, nn

from longgame.sc2.dataset.planes import FULL_LEVEL

# With a larger share of the cells in use, the ordinary convolution is faster.
_SPARSE_SHARE = 0.01


class PlaneConvolution(nn.Conv2d):
    """A convolution of (images, planes, side, side) levels, with no padding.

    A replay's planes are nearly empty, so on a CPU it visits only the cells that are in use.
    """

    def __init__(self, planes: int, filters: int, width: int, stride: int) -> None:
        super().__init__(planes, filters, width, stride)

    def forward(self, levels: Tensor) -> Tensor:
        if levels.is_cpu and not torch.compiler.is_exporting():
            cells = np.flatnonzero(levels.numpy() != 0)
            if len(cells) < _SPARSE_SHARE * levels.numel():
                return self._convolve_cells(levels.numpy(), cells)
        images = levels.to(torch.float32, memory_format=torch.channels_last)
        return super().forward(images / FULL_LEVEL)

    def _convolve_cells(self, levels: np.ndarray, cells: np.ndarray) -> Tensor:
        """Add each cell's share to every output whose patch covers it."""
        width, stride = self.kernel_size[0], self.stride[0]
        side = (levels.shape[2] - width) // stride + 1
        image, plane, y, x = np.unravel_index(cells, levels.shape)
        values = torch.from_numpy(levels[image, plane, y, x]) / FULL_LEVEL
        weights = self.weight.flatten(1).T.contiguous()
        assert self.bias is not None
        outputs = self.bias.repeat(len(levels) * side * side, 1)
        for rows_back, columns_back in product(range(width // stride), repeat=2):
            row, column = y // stride - rows_back, x // stride - columns_back
            inside = (row >= 0) & (row < side) & (column >= 0) & (column < side)
            output = (image * side + row) * side + column
            weight = (plane * width + y - row * stride) * width + x - column * stride
            shares = weights.index_select(0, torch.from_numpy(weight[inside]))
            shares = shares * values[inside, None]
            outputs.index_add_(0, torch.from_numpy(output[inside]), shares)
        return outputs.view(len(levels), side, side, -1).permute(0, 3, 1, 2)
