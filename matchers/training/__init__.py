"""All that makes a model. Only this package needs torch, and scanning never imports it."""
