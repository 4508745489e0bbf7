# An operator that serves one web page for each Page resource. Try it here with: playshift operator --sandbox
- group: example.com
  version: v1
  kind: Page
  role: page
  # The page's text is the user's, so it must not be taken for a template.
  markUnsafe: true
