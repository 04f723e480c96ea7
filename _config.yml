title: Logistic Regression, Hands On
author: ""
exclude_patterns: [".*", _build, benchmarks, docs, logreg_book, logreg_tools, tests, web]

execute:
  execute_notebooks: "off"  # logreg_tools/site/execute.py runs every cell, in parallel

parse:
  myst_enable_extensions: [dollarmath]

html:
  use_multitoc_numbering: false

latex:
  use_jupyterbook_latex: false

sphinx:
  local_extensions:
    logreg_tools.site.extension: .
  config:
    # Replaces Jupyter Book's list, whose other extensions each add scripts to every page.
    extensions: [myst_nb, jupyter_book, sphinx_comments, sphinx_external_toc, logreg_tools.site.extension]
    language: en
    html_theme: logreg_book
    html_theme_options: {}
    html_math_renderer: mathml
    html_permalinks_icon: "#"
    html_additional_pages: {search: search.html}
    html_copy_source: false
    html_use_index: false
    html_domain_indices: false
    myst_all_links_external: true  # logreg_tools/site/book.py resolves and verifies them
    myst_update_mathjax: false
