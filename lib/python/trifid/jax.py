"""Spectra inside JAX, for `jax.grad`, `jit` and `vmap`. JAX is imported only with this module."""

import functools
from typing import Any

import jax
import jax.numpy as jnp
from jax.custom_derivatives import SymbolicZero

from ._differentiable import Differentiable, Place
from ._spectrum import SpectrumPlan


def _rows(model: Differentiable, places: tuple[Place, ...], values: tuple[Any, ...], sloped: list[int]) -> Any:
    dtype = jnp.result_type(float)
    shape = jax.ShapeDtypeStruct((1 + len(sloped), model.axis.size), dtype)
    return jax.pure_callback(
        lambda *given: model.run(places, given, sloped).astype(dtype), shape, *values, vmap_method="sequential"
    )


@functools.partial(jax.custom_jvp, nondiff_argnums=(0, 1))
def _spectrum(model: Differentiable, places: tuple[Place, ...], *values: Any) -> Any:
    return _rows(model, places, values, [])[0]


@functools.partial(_spectrum.defjvp, symbolic_zeros=True)
def _with_tangent(
    model: Differentiable, places: tuple[Place, ...], values: tuple[Any, ...], tangents: tuple[Any, ...]
) -> tuple[Any, Any]:
    sloped = [k for k, tangent in enumerate(tangents) if not isinstance(tangent, SymbolicZero)]
    rows = _rows(model, places, values, sloped)
    return rows[0], jnp.stack([tangents[k] for k in sloped]) @ rows[1:]


class Model:
    """A plan as a JAX function, with first derivatives.

    `start` has the keywords of a run of the plan. A call gives new values for any of them, as bare numbers, and returns
    the spectrum at `axis`. Conditions that are impossible give NaN.
    """

    def __init__(self, plan: SpectrumPlan, **start: Any) -> None:
        self._model = Differentiable(plan, start)
        self.axis = self._model.axis

    def __call__(self, **conditions: Any) -> Any:
        places, values = self._model.places_and_values(conditions)
        return _spectrum(self._model, places, *(jnp.asarray(value, jnp.result_type(float)) for value in values))
