"""Questions about a few words: sums, rankings and the evidence behind them."""
