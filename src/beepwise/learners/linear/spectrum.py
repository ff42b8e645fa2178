"""Every ridge regression of one table, from one eigendecomposition."""

import numpy as np

from beepwise.arrays import Floats


class RidgeSpectrum:
    """For centred columns and centred targets, which are rows by outputs.

    A fit is given as `kept`: how much of each principal component's least-squares weight it keeps.
    """

    def __init__(self, columns: Floats, target: Floats) -> None:
        is_wide = columns.shape[1] > len(columns)
        sizes, vectors = np.linalg.eigh(columns @ columns.T if is_wide else columns.T @ columns)
        is_real = sizes > 1e-10 * sizes[-1]
        self.columns, self.target, self.sizes = columns, target, sizes[is_real]
        self.components = (
            vectors[:, is_real] if is_wide else columns @ (vectors[:, is_real] / np.sqrt(self.sizes))
        )
        self.loadings = self.components.T @ target

    def kept(self, penalties: Floats) -> Floats:
        """One row for each penalty."""
        return np.asarray(self.sizes / (self.sizes + penalties[:, None]))

    def log_evidence(self, kept: Floats) -> Floats:
        """Each row's marginal likelihood, averaged over the outputs, up to a constant. The noise is integrated out."""
        total = (self.target**2).sum(axis=0)
        left = (total - kept @ self.loadings**2).clip(1e-12 * total + 1e-300)
        return np.asarray(
            np.log1p(-kept).sum(axis=1) / 2 - (len(self.target) - 1) / 2 * np.log(left).mean(axis=1)
        )

    def weights(self, kept: Floats) -> Floats:
        """Columns by outputs."""
        return np.asarray(self.columns.T @ (self.components @ ((kept / self.sizes)[:, None] * self.loadings)))

    def left_out_errors(self, kept: Floats) -> Floats:
        """Fits by rows by outputs: each row's error if it is left out, of the intercept too."""
        residuals = self.target - self.components @ (kept[:, :, None] * self.loadings)
        leverage = kept @ (self.components**2).T + 1 / len(self.target)
        return np.asarray(residuals / (1 - leverage).clip(1e-12)[:, :, None])

    def left_out_predictions(self, kept: Floats) -> Floats:
        """Of one fit, without the shift in the others' mean."""
        return np.asarray(
            self.target * (1 + 1 / (len(self.target) - 1)) - self.left_out_errors(kept[None])[0]
        )
