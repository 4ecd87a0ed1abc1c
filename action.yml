name: triggerfit
description: Judge the skill descriptions that a pull request edits, and fail if one is worse or takes a sibling's requests
branding:
  icon: crosshair
  color: blue

inputs:
  against:
    description: The branch, tag or commit to judge against. By default, the pull request's base
    default: ${{ github.event.pull_request.base.sha }}
  dir:
    description: Where skills and cases are looked for
    default: ""
  agent:
    description: What decides which skills to load. By default the config file's, or the free local one
    default: ""
  model:
    description: The agent's model
    default: ""
  args:
    description: More flags for "triggerfit compare", such as --max-cost-usd 2. Quotes group words
    default: ""

outputs:
  exit-code:
    description: 0 if the check passed, 1 if it failed, 2 for bad input, 3 if there is no result to trust
    value: ${{ steps.judge.outputs.exit-code }}
  json:
    description: The path of the JSON result
    value: ${{ steps.judge.outputs.json }}
  markdown:
    description: The path of the Markdown report
    value: ${{ steps.judge.outputs.markdown }}
  html:
    description: The path of the HTML report
    value: ${{ steps.judge.outputs.html }}
  junit:
    description: The path of the JUnit report
    value: ${{ steps.judge.outputs.junit }}

runs:
  using: composite
  steps:
    - name: Install triggerfit
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/bundle/main.js ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          npm run build
        fi

    - name: Find the commit to judge against
      id: base
      shell: bash
      env:
        AGAINST: ${{ inputs.against }}
      run: |
        if [ -z "$AGAINST" ]; then
          echo '::error::Outside a pull request, give triggerfit the input "against".'
          exit 2
        fi
        if ! commit=$(git rev-parse --verify --quiet --end-of-options "$AGAINST^{commit}"); then
          depth=()
          if [ "$(git rev-parse --is-shallow-repository)" = true ]; then depth=(--depth=1); fi
          if ! git fetch --quiet --no-tags "${depth[@]}" --end-of-options origin "$AGAINST"; then
            echo '::error::The commit to judge against could not be fetched. Check "against", or give actions/checkout "fetch-depth: 0".'
            exit 2
          fi
          commit=$(git rev-parse 'FETCH_HEAD^{commit}')
        fi
        # What the base has gained since the branch left it is not this change's doing.
        echo "commit=$(git merge-base "$commit" HEAD || echo "$commit")" >> "$GITHUB_OUTPUT"

    - name: Judge the edited descriptions
      id: judge
      shell: bash
      env:
        COMMIT: ${{ steps.base.outputs.commit }}
        DIR: ${{ inputs.dir }}
        AGENT: ${{ inputs.agent }}
        MODEL: ${{ inputs.model }}
        ARGS: ${{ inputs.args }}
      run: |
        triggerfit() { node "$GITHUB_ACTION_PATH/bin/triggerfit.js" "$@"; }
        out=$(mktemp -d "$RUNNER_TEMP/triggerfit.XXXXXX")
        flags=(--against "$COMMIT" --out "$out/runs" --json)
        if [ -n "$DIR" ]; then flags+=(--dir "$DIR"); fi
        if [ -n "$AGENT" ]; then flags+=(--agent "$AGENT"); fi
        if [ -n "$MODEL" ]; then flags+=(--model "$MODEL"); fi
        # xargs splits at spaces and honours quotes, and expands nothing.
        printf '%s' "$ARGS" | xargs printf '%s\n' > "$out/args"
        while IFS= read -r arg; do
          if [ -n "$arg" ]; then flags+=("$arg"); fi
        done < "$out/args"

        # The log quotes skills and cases, which must not pass for workflow commands.
        token=$(node -p 'crypto.randomUUID()')
        echo "::stop-commands::$token"
        trap 'echo "::$token::"' EXIT
        status=0
        triggerfit compare "${flags[@]}" > "$out/report.json" || status=$?
        echo "exit-code=$status" >> "$GITHUB_OUTPUT"
        echo "json=$out/report.json" >> "$GITHUB_OUTPUT"
        if ! triggerfit report "$out/report.json"; then
          echo "triggerfit could not judge this change. The log of this step says why." >> "$GITHUB_STEP_SUMMARY"
          exit $((status > 0 ? status : 2))
        fi
        for file in markdown:md html:html junit:xml; do
          triggerfit report "$out/report.json" --format "${file%:*}" > "$out/report.${file#*:}"
          echo "${file%:*}=$out/report.${file#*:}" >> "$GITHUB_OUTPUT"
        done
        cat "$out/report.md" >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
