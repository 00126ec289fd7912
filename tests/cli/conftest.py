from tests.cli.site import scripted_model, site_folder  # noqa: F401
