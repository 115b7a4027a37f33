from core.cli.main import app

app(prog_name="rutlab")
