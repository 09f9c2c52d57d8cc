"""The two ways in which an encoder's linear layer learns: through an adapter, or in full."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...core.arrays import Array
from ...encoder.checkpoint import Affine
from ...encoder.graph import CENTRED_ZERO, Builder
from ...encoder.sessions import new_session

Product = Callable[[Tensor], Tensor]


def quickest_type() -> torch.dtype:
    """Return bfloat16 if the CPU multiplies it natively, at thrice the speed, or else float32."""
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def _int8_product(weight: Array, zero: int, smoothing: Array | None = None) -> Product:
    builder = Builder()
    output = builder.int8_product("x", np.ascontiguousarray(weight), zero, smoothing)
    session = new_session(builder.to_bytes({"x": (np.float32, 2)}, [output]))
    return lambda x: torch.from_numpy(session.run(None, {"x": x.detach().contiguous().numpy()})[0])


class _FixedProduct(torch.autograd.Function):
    """A product with a fixed matrix, given as one function for each direction."""

    @staticmethod
    def forward(context: Any, x: Tensor, forward: Product, backward: Product) -> Tensor:
        context.backward_product = backward
        return forward(x)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.backward_product(gradients[0]), None, None


class AdaptedLinear(nn.Module):
    """A fixed linear layer plus a learnt product of two thin matrices (Hu et al. 2022).

    Unless it is ``exact``, the runtime's int8 kernels multiply by the fixed weights, both forwards
    and backwards. On a CPU that is more than twice as fast as torch's float32.
    """

    def __init__(
        self, fixed: Affine, rank: int, exact: bool, zero: int, smoothing: Array | None
    ) -> None:
        super().__init__()
        n_in, n_out = fixed.weight.shape
        self.down = nn.Parameter(torch.randn(n_in, rank) * n_in**-0.5)
        self.up = nn.Parameter(torch.zeros(rank, n_out))
        self._bias = torch.tensor(fixed.bias)
        self._type = torch.float32 if exact else quickest_type()
        self._products: tuple[Product, Product]
        if exact:
            weight = torch.tensor(fixed.weight)
            self._products = (lambda x: x @ weight), (lambda gradient: gradient @ weight.T)
        else:
            self._products = (
                _int8_product(fixed.weight, zero, smoothing),
                _int8_product(fixed.weight.T, CENTRED_ZERO),
            )

    def forward(self, x: Tensor) -> Tensor:
        fixed = _FixedProduct.apply(x.float(), *self._products)
        learnt = x.to(self._type) @ self.down.to(self._type) @ self.up.to(self._type)
        return fixed.add_(self._bias).add_(learnt)


class FreeLinear(nn.Module):
    """A linear layer that learns all its weights. Its output has the type that it computes in."""

    def __init__(self, start: Affine, exact: bool) -> None:
        super().__init__()
        self.weight, self.bias = (nn.Parameter(torch.tensor(array)) for array in start)
        self._type = torch.float32 if exact else quickest_type()

    def forward(self, x: Tensor) -> Tensor:
        return torch.addmm(*(tensor.to(self._type) for tensor in (self.bias, x, self.weight)))

    def affine(self) -> Affine:
        """The weights as they now are."""
        return Affine(self.weight.detach().numpy(), self.bias.detach().numpy())
