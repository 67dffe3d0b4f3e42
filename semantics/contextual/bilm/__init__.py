"""An ELMo-style bidirectional language model (Peters et al. 2018)."""
