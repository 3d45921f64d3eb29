template:
  bootstrap: 5

reference:
  - title: Ask everything
    contents: [audit_panel, report_panel]
  - title: Get the votes in
    contents:
      - vote_panel
      - starts_with("read_")
      - cluster_answers
      - voteworth-databases
  - title: Who errs together?
    contents: [shared_errors, voter_blocs]
  - title: How many independent votes is the panel worth?
    contents: [effective_votes, voter_influence]
  - title: How should the votes be combined?
    contents:
      - fit_vote
      - predict.voteworth_fit
      - tidy.voteworth_fit
      - voteworth-models
      - voteworth-results
      - voter_weights
      - corrected_vote
  - title: Is voting better than asking one voter?
    contents: [compare_votes]
  - title: Which voters are worth paying for?
    contents: [select_voters]
  - title: What pass rate should I report?
    contents: [estimate_rate]
  - title: Plots
    contents: [voteworth-plots, 'starts_with("autoplot")']
  - title: Data and settings
    contents: [ten_voters, simulate_panel, voteworth-options]

articles:
  - title: Articles
    navbar: ~
    contents: [voteworth, reading-votes, reading-an-audit, better-judge]
