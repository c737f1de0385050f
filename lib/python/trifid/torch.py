"""Spectra inside PyTorch 2, for autograd and `torch.func`. PyTorch is imported only with this module."""

from typing import Any

import torch

from ._differentiable import Differentiable, Place
from ._spectrum import SpectrumPlan


class _Rows(torch.autograd.Function):  # type: ignore[misc]
    """The spectrum and its derivatives at one vector of values. Only the first of the two is differentiated."""

    @staticmethod
    def forward(values: Any, model: Differentiable, places: tuple[Place, ...], sloped: list[int]) -> tuple[Any, Any]:
        rows = torch.from_numpy(model.run(places, values.tolist(), sloped)).to(values.device)
        slopes = rows.new_zeros((len(places), rows.shape[1]))
        slopes[sloped] = rows[1:]
        return rows[0].clone(), slopes

    @staticmethod
    def setup_context(context: Any, _inputs: Any, outputs: tuple[Any, Any]) -> None:
        context.mark_non_differentiable(outputs[1])
        context.save_for_backward(outputs[1])
        context.save_for_forward(outputs[1])

    @staticmethod
    def backward(context: Any, pull: Any, _: Any) -> tuple[Any, None, None, None]:
        return context.saved_tensors[0] @ pull, None, None, None

    @staticmethod
    def jvp(context: Any, push: Any, *_: Any) -> tuple[Any, None]:
        return push @ context.saved_tensors[0], None

    @staticmethod
    def vmap(_info: Any, axes: tuple[int, ...], values: Any, *rest: Any) -> tuple[Any, tuple[int, int]]:
        each = [_Rows.apply(one, *rest) for one in values.unbind(axes[0])]
        return tuple(torch.stack(part) for part in zip(*each, strict=True)), (0, 0)


class Model:
    """A plan as a PyTorch function, with first derivatives.

    `start` has the keywords of a run of the plan. A call gives new values for any of them, as bare numbers or tensors,
    and returns the spectrum at `axis` in float64. Conditions that are impossible give NaN.
    """

    def __init__(self, plan: SpectrumPlan, **start: Any) -> None:
        self._model = Differentiable(plan, start)
        self.axis = self._model.axis

    def __call__(self, **conditions: Any) -> Any:
        places, values = self._model.places_and_values(conditions)
        sloped = [k for k, value in enumerate(values) if torch.is_tensor(value)]
        device = values[sloped[0]].device if sloped else None
        numbers = [torch.as_tensor(value, dtype=torch.float64, device=device) for value in values]
        return _Rows.apply(torch.stack(numbers) if numbers else torch.zeros(0), self._model, places, sloped)[0]
