format: jb-book
root: book/index
parts:
  - caption: "Part I: Build it"
    chapters:
      - file: book/01-straight-line
      - file: book/02-odds
      - file: book/03-log-odds
      - file: book/04-sigmoid
      - file: book/05-many-features
      - file: book/06-cross-entropy
      - file: book/07-gradient
      - file: book/08-sgd
      - file: book/09-iris
  - caption: "Part II: Trust it"
    chapters:
      - file: book/10-validation
      - file: book/11-metrics
      - file: book/12-rare-positives
      - file: book/13-regularisation
      - file: book/14-features
      - file: book/15-optimisers
      - file: book/16-your-data
  - caption: "Part III: Use it"
    chapters:
      - file: book/17-inference
      - file: book/18-diagnostics
      - file: book/19-multiclass
      - file: book/20-workflow
      - file: book/where-next
  - caption: Play
    chapters:
      - file: book/playground
  - caption: Teaching
    chapters:
      - file: book/teaching
      - file: book/teaching-explorers
  - caption: Reference
    chapters:
      - file: book/running
      - file: book/summary
      - file: book/notation
      - file: book/reference
      - file: book/sources
