"""Language models and encoders: finding, fetching and running them."""
