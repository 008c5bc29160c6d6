# Posts the summary of prove.yml as one comment, with its pictures. Copy this file to .github/workflows/comment.yml.
# It runs from the default branch and never checks out or runs the pull request's code, so it may have a token that writes.
name: Comment

on:
  workflow_run:
    workflows: [Prove]
    types: [completed]

permissions: {}

concurrency:
  group: comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    name: Post the evidence
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      actions: read
      contents: write
      pull-requests: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      RUN: ${{ github.event.workflow_run.id }}
      HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
      HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
    steps:
      - id: find
        # The number comes from GitHub and not from the artifact, which the pull request's code wrote.
        # A run that a later push has overtaken finds none.
        run: |
          number=$(gh api --method GET "repos/$GH_REPO/pulls" -f head="$HEAD" |
            jq -r 'first(.[] | select(.head.sha == env.HEAD_SHA) | .number)')
          echo "number=$number" >> "$GITHUB_OUTPUT"
          gh run download "$RUN" --name holdframe-report --dir evidence || echo 'That run left no evidence.'

      - id: pictures
        if: steps.find.outputs.number && hashFiles('evidence/summary.md')
        env:
          NUMBER: ${{ steps.find.outputs.number }}
        # A comment can show only images that have an address. Each push replaces the branch that holds them.
        run: |
          mkdir -p "branch/$RUN"
          (cd evidence && find . -type f -size -50M \( -name '*.png' -o -name '*.jpg' -o -name '*.gif' -o -name report.html \) \
            -not -path '*/.*' -exec cp --parents -t "../branch/$RUN" {} +)
          cd branch
          gh auth setup-git
          git init --quiet
          git add .
          git -c user.name=holdframe -c user.email=holdframe@users.noreply.github.com commit --quiet -m "Evidence of run $RUN"
          git push --force "$GITHUB_SERVER_URL/$GH_REPO" "HEAD:refs/heads/holdframe-pr-$NUMBER"

      - id: post
        if: ${{ !cancelled() && steps.find.outputs.number }}
        env:
          NUMBER: ${{ steps.find.outputs.number }}
          MARK: <!-- holdframe -->
        run: |
          ids=$(gh api --paginate "repos/$GH_REPO/issues/$NUMBER/comments" |
            jq -r '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id')
          id=${ids%%$'\n'*}
          if [ -f evidence/summary.md ]; then
            text=$(head -c 64000 evidence/summary.md)
          elif [ -n "$id" ]; then
            text='The latest push left no evidence.'
          else
            exit 0
          fi
          printf '%s\n%s\n\nCommit %s, [run](%s).\n' "$MARK" "$text" "$HEAD_SHA" "$GITHUB_SERVER_URL/$GH_REPO/actions/runs/$RUN" > comment.md
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "repos/$GH_REPO/issues/comments/$id" -F body=@comment.md
          else
            gh api --silent --method POST "repos/$GH_REPO/issues/$NUMBER/comments" -F body=@comment.md
          fi
