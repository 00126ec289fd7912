from realm_cli.cli.start import run

run()
