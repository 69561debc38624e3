"""`grade schema`: the JSON Schema of a spec, with which an editor completes and checks one."""

from graders.author.schema import schema_text
from graders.cli.options import Parser

_EPILOG = """\
`grade new` does this for you. For a spec that you wrote by hand:
  grade schema > specs/spec.schema.json
and start specs/NAME/spec.yaml with this line:
  # yaml-language-server: $schema=../spec.schema.json"""


def main(arguments: list[str]) -> int:
    Parser("schema", "Print the JSON Schema of a spec, for editors.", _EPILOG).parse_args(arguments)
    print(schema_text(), end="")
    return 0
