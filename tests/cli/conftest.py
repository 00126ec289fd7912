from tests.cli.site import scripted_model, site_folder, use_model_in_commands  # noqa: F401
