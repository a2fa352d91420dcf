import assert from "node:assert/strict";
import fs from "node:fs";
import { cyclic, root, scenario, sound, unsorted } from "./support.mjs";

const commands = ["check", "info", "sort", "fix", "convert", "diff", "blame", "extract", "explain"];

scenario("--version is the package's", (box) => {
  const { version } = JSON.parse(fs.readFileSync(`${root}/package.json`));
  assert.deepEqual(box.run("--version"), { status: 0, stdout: `unknot ${version}\n`, stderr: "" });
});

scenario("help names every command, and is an error only when nothing was asked", (box) => {
  const help = box.run("--help");
  assert.equal(help.status, 0);
  for (const command of commands) assert.match(help.stdout, new RegExp(`^  ${command} `, "m"));
  assert.deepEqual(box.run(), { status: 2, stdout: "", stderr: help.stdout });
});

scenario("each command has help, and the manual has each of its options", (box) => {
  const manual = fs.readFileSync(`${root}/docs/cli.md`, "utf8");
  for (const command of commands) {
    const help = box.run(command, "--help");
    assert.equal(help.status, 0);
    assert.match(help.stdout, new RegExp(`^Usage: unknot ${command} `));
    assert.deepEqual(box.run("help", command), help);
    assert.doesNotMatch(help.stdout, /.{81}/);
    for (const [option] of help.stdout.matchAll(/--[a-z-]+/g)) assert.ok(manual.includes(option), option);
  }
});

const misuses = [
  ["chek m.onnx", /unknown command 'chek'; did you mean 'check'\?/],
  ["repair m.onnx", /the commands are check, info, sort, fix, /],
  ["check m.onnx ", /a path is empty/],
  ["m.onnx", /did you mean 'unknot check m\.onnx'\?/],
  ["--strict check m.onnx", /a command must come before '--strict'/],
  ["check", /a path is missing/],
  ["check m.onnx --stirct", /did you mean '--strict'\?\nSee 'unknot check --help'/],
  ["check m.onnx -strict", /did you mean '--strict'\?/],
  ["check m.onnx --json", /did you mean '--format json'\?/],
  ["check m.onnx --zzzzzz", /unknown option '--zzzzzz'\n/],
  ["check m.onnx --in-place", /check does not take --in-place/],
  ["check m.onnx --strict=yes", /--strict takes no value/],
  ["check m.onnx --format", /--format must be followed by FORMAT/],
  ["check m.onnx --format xml", /takes text \(default\), json, concise, junit, sarif, github or dot, not 'xml'/],
  ["check m.onnx --format json --format dot", /given twice/],
  ["check m.onnx --ignore out-of-ordre", /unknown code 'out-of-ordre'; did you mean 'out-of-order'\?/],
  ["check m.onnx --ignore cycle,out-of-order", /repeat --ignore/],
  ["check m.onnx --jobs 0", /whole number from 1/],
  ["check m.onnx --jobs 2x", /whole number from 1/],
  ["check m.onnx --jobs 99999999999999999999", /whole number from 1/],
  ["check - --files-from -", /only once/],
  ["sort m.onnx --format sarif", /takes text \(default\) or json/],
  ["sort m.onnx m.onnx", /unexpected 'm\.onnx'/],
  ["sort m.onnx --after first", /followed by A B/],
  ["sort m.onnx --after first nobody", /nobody/],
  ["sort m.onnx --nodes 3", /--nodes needs --edges/],
  ["check m.onnx --target onnxruntme", /did you mean onnxruntime\?/],
  ["check m.onnx --target onnxruntime@new", /"new" is no version/],
  ["check m.onnx --only names", /structure, operators, types, shapes or values/],
  ["check m.onnx --input x", /followed by NAME SHAPE/],
  ["check m.onnx --input nobody 1", /^unknot: m\.onnx: .*nobody/],
  ["check m.onnx --config a --no-config", /contradict/],
  ["check m.onnx --baseline a --write-baseline b", /no --baseline/],
  ["check m.onnx --exclude ", /an empty PATTERN/],
  ["fix m.onnx m.onnx -o out", /-o takes one model/],
  ["fix m.onnx --dry-run --guess cycel", /did you mean 'cycle'\?/],
  ["fix m.onnx", /exactly one of -o OUT, --in-place and --dry-run/],
  ["fix m.onnx -o out --in-place", /exactly one/],
  ["fix m.onnx -o --dry-run", /must be followed by OUT/],
  ["diff m.onnx", /a path is missing/],
  ["blame m.onnx -", /not standard input/],
  ["extract m.onnx -o out", /exactly one of --finding/],
  ["extract m.onnx --node first", /needs -o OUT/],
  ["extract m.onnx --node first second -o out", /repeat the option/],
];
for (const [line, reason] of misuses) {
  scenario(`unknot ${line} is refused`, (box) => {
    box.write({ "m.onnx": unsorted });
    box.refuses(reason, ...line.split(" "));
  });
}

scenario("options come in any place and spelling, and -- ends them", (box) => {
  box.write({ "m.onnx": unsorted, "--strict": sound });
  const plain = box.run("check", "m.onnx", "--format", "json", "--jobs", "2");
  assert.deepEqual(box.run("check", "--format=JSON", "-j2", "m.onnx"), plain);
  assert.equal(JSON.parse(box.run("check", "--format=json", "--", "--strict").stdout).file, "--strict");
});

scenario("control characters in an argument do not reach the terminal", (box) => {
  for (const args of [["\x1b[2J"], ["check", "--\x1b[2J"], ["check", "\x1b[2J"], ["fix", "\x1b[2J", "--dry-run"]]) {
    const { status, stdout, stderr } = box.run(...args);
    assert.equal(status, 2);
    assert.ok(!(stdout + stderr).includes("\x1b"));
    assert.match(stdout + stderr, /\\x1b\[2J/i);
  }
});

scenario("colour is for terminals, unless NO_COLOR or --color says otherwise", (box) => {
  box.write({ "m.onnx": cyclic });
  const colored = ({ stdout }) => stdout.includes("\x1b[0m");
  assert.ok(colored(box.terminal('"$UNKNOT" check m.onnx')));
  assert.ok(colored(box.run("check", "m.onnx", "--color", "always")));
  assert.ok(!colored(box.run("check", "m.onnx")));
  assert.ok(!colored(box.terminal('NO_COLOR=1 "$UNKNOT" check m.onnx')));
  assert.ok(!colored(box.terminal('TERM=dumb "$UNKNOT" check m.onnx')));
  assert.ok(!colored(box.terminal('"$UNKNOT" check m.onnx --color never')));
  assert.ok(!colored(box.terminal('"$UNKNOT" check m.onnx --format json')));
});
