from realm_cli.cli.main import run

run()
