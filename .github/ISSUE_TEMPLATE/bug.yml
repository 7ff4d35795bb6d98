name: Something does not work
description: A failed set-up, a refused page, or a wrong or missing answer
body:
  - type: textarea
    id: what
    attributes:
      label: What happened?
      description: The command that you ran, what it printed, and what you expected. Leave out private prompts and answers.
    validations:
      required: true
  - type: textarea
    id: doctor
    attributes:
      label: The doctor's report
      description: >-
        Run `tabtether doctor --send --json --capture` and paste its output. It sends one short prompt in a temporary
        chat; leave out `--send` to send nothing. The report has no home path, user name, account label or chat title.
      render: json
    validations:
      required: true
  - type: textarea
    id: capture
    attributes:
      label: The page's structure
      description: >-
        That command also writes `tabtether-capture.html`, which has the page's elements and none of its text. Attach
        it here as a zip. If the trouble is in one conversation, add `--conversation URL` to the command.
  - type: input
    id: plan
    attributes:
      label: ChatGPT plan and language
      placeholder: Plus, German
