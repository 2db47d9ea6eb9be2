import torch

from longgame.sc2.dataset.storage.store import Dataset
from longgame.sc2.models.networks.indicators import Indicators


def test_each_matchup_has_residuals_that_average_zero(dataset):
    data = Dataset(dataset)
    games = {
        matchup: [
            torch.from_numpy(record.inputs.features[None])
            for record in data.read(data.games("train", matchup))
        ]
        for matchup in ("TvZ", "PvT")
    }
    indicators = Indicators(data.layout.features, with_details=True)
    indicators.fit(games["TvZ"] + games["PvT"])
    for features in games.values():
        # The outermost knots have so few rows here that the ridge holds them back.
        income = indicators(torch.cat(features))[:, :, 1:-2, 0]
        # Income grows throughout, and the winner's is half as large again as the loser's.
        assert income.mean(dim=(0, 1)).abs().max() < 0.6
        assert 0.7 < income.std() < 1.3
        assert (income[:, 0, 5:] * income[:, 1, 5:] < 0).all()
