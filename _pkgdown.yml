template:
  bootstrap: 5

reference:
  - title: Get the votes in
    contents:
      - vote_panel
      - starts_with("read_")
      - cluster_answers
      - voteworth-databases
  - title: Audit the panel
    contents: [audit_panel, print.voteworth_audit, report_panel, review_items]
  - subtitle: How good is each voter?
    contents: [voter_metrics, panel_agreement]
  - subtitle: Who errs together, and what is the panel worth?
    contents: [shared_errors, voter_blocs, effective_votes, voter_influence]
  - subtitle: How should the votes be combined?
    contents:
      - fit_vote
      - predict.voteworth_fit
      - tidy.voteworth_fit
      - voteworth-models
      - voteworth-score-model
      - voteworth-results
      - voter_weights
      - corrected_vote
  - subtitle: Is voting worth it, and with which voters?
    contents: [compare_votes, select_voters]
  - title: Grade systems
    contents:
      - starts_with("estimate_")
      - check_release
      - sample_items
      - split.voteworth_panel
      - tidy.voteworth_estimate_mean
  - title: Run it in production
    contents:
      - collect_votes
      - ask_ellmer
      - fit_cascade
      - predict.voteworth_cascade
      - run_cascade
      - choose_threshold
      - check_drift
      - export_rule
      - voteworth-rule-format
  - title: Plots
    contents: [voteworth-plots, 'starts_with("autoplot")']
  - title: Data and settings
    contents: [ten_voters, simulate_panel, voteworth-options]

articles:
  - title: Start
    navbar: ~
    contents: [voteworth, reading-votes, scores]
  - title: Audit, grade and run
    navbar: ~
    contents:
      [reading-an-audit, better-judge, grading-systems, battles, production]
