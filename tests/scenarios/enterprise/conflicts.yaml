# What is a disagreement on the fact asked for, and what only looks like one.

two_equal_sites_that_disagree_are_both_shown:
  query: &evacuated {text: "How many homes were evacuated in the Larkfield flood?", domain: news}
  live:
    - &wire
      id: wire
      url: https://coastwire.example/flood
      published_at: 2026-03-12
      text: The Larkfield flood led to 340 homes being evacuated.
    - &herald
      id: herald
      url: https://valleyherald.example/flood
      published_at: 2026-03-12
      text: Crews evacuated 910 homes during the Larkfield flood.
  rag: []
  expect: {status: conflict, conflict: quantity, sides: [[wire], [herald]]}

a_well_settled_disagreement_is_grounded_and_still_listed:
  query: *evacuated
  live:
    - *wire
    - id: agency
      url: https://floods.example.gov/larkfield
      published_at: 2026-03-12
      text: In all, 340 homes were evacuated in the Larkfield flood, and no one was hurt.
    - id: radio
      url: https://harbourradio.example/flood
      published_at: 2026-03-12
      text: Families from the 340 homes evacuated in the Larkfield flood are staying in a school.
    - {<<: *herald, id: post, url: "https://www.reddit.com/r/example/comments/2"}
  rag: []
  expect: {status: grounded, holds: "340", lacks: "910", sides: [[wire, agency, radio], [post]]}

two_documents_in_the_index_disagree:
  query: {text: "采购金额超过多少需要公开招标？"}
  live: []
  rag:
    - {id: purchasing, text: 采购金额超过50万元的，必须公开招标。}
    - {id: finance, text: 单笔采购金额超过200万元时需要公开招标。}
  expect: {status: conflict, conflict: quantity, sides: [[purchasing], [finance]]}

names_disagree:
  query: {text: "Which firm audits Orrin Foods?", domain: finance}
  live:
    - id: markets
      url: https://marketdesk.example/orrin-audit
      text: Orrin Foods is audited by Deloitte.
  rag:
    - {id: profile, text: KPMG is the firm that audits Orrin Foods.}
  expect: {conflict: name, sides: [[markets], [profile]]}

a_name_and_its_short_form_agree:
  query: {text: "Who wrote the first version of the Linux kernel?", domain: tech}
  live:
    - id: history
      url: https://codealmanac.example/linux
      text: Linus Torvalds wrote the first version of the Linux kernel in 1991.
  rag:
    - {id: primer, text: The first version of the Linux kernel was written by Torvalds as a student.}
  expect: {status: grounded, holds: Torvalds, conflict: none}

dates_disagree:
  query: &end_of_life {text: "When does support for QuillStore 3 end?", domain: tech}
  live: &lifecycle
    - id: lifecycle
      url: https://lifecycles.example/quillstore
      text: Support for QuillStore 3 ends on September 30, 2026.
  rag:
    - {id: wiki, text: QuillStore 3 support will end on 2027-01-31.}
  expect: {conflict: date}

one_date_in_two_forms_agrees:
  query: *end_of_life
  live: *lifecycle
  rag:
    - {id: wiki, text: QuillStore 3 support will end on 2026-09-30.}
  expect: {status: grounded, conflict: none, cites: [lifecycle, wiki]}

one_number_in_three_notations_agrees:
  query: &chargers {text: "VoltWay 有多少个充电桩？"}
  live:
    - &english_count
      id: english
      url: https://evnews.example/voltway
      text: VoltWay operates 12,000 charging points.
    - id: short
      url: https://chargemap.example/voltway
      text: The VoltWay network has 12k charging points.
  rag:
    - {id: chinese, text: VoltWay 目前共有1.2万个充电桩。}
  expect: {status: grounded, conflict: none}

figures_disagree_across_languages:
  query: *chargers
  live: [*english_count]
  rag:
    - {id: chinese, text: VoltWay 目前共有2.1万个充电桩。}
  expect: {conflict: quantity, sides: [[english], [chinese]]}

a_rounded_figure_agrees_with_the_exact_one:
  query: &turnover {text: "What was the revenue of Orrin Foods in 2025?", domain: finance}
  live:
    - id: paper
      url: https://marketdesk.example/orrin-2025
      text: Orrin Foods had revenue of about $4.2 billion in 2025.
  rag: &accounts
    - {id: accounts, text: "For 2025, Orrin Foods recorded revenue of $4,187 million."}
  expect: {status: grounded, conflict: none, cites: [paper, accounts]}

a_figure_that_rounding_cannot_explain_does_not:
  query: *turnover
  live:
    - id: paper
      url: https://marketdesk.example/orrin-2025
      text: Orrin Foods had revenue of $4.7 billion in 2025.
  rag: *accounts
  expect: {conflict: quantity}

another_period_is_no_conflict:
  query: *turnover
  live:
    - id: paper
      url: https://marketdesk.example/orrin-2024
      text: Orrin Foods had revenue of $3.6 billion in 2024.
  rag: *accounts
  expect: {status: grounded, winner: rag, holds: "4,187", conflict: none, omits: [paper]}

a_quarter_is_not_the_year:
  query: {text: "海岚科技2025年全年净利润是多少？", domain: finance}
  live:
    - id: quarter
      url: https://caijingbao.example/hailan-q3
      text: 海岚科技2025年第三季度净利润为2.3亿元。
  rag:
    - {id: annual, text: 2025年全年，海岚科技实现净利润8.9亿元。}
  expect: {status: grounded, holds: 8.9亿, conflict: none, omits: [quarter]}

another_subject_is_no_conflict:
  query: *turnover
  live:
    - id: rival
      url: https://marketdesk.example/halden-2025
      text: Halden Motors had revenue of $9.3 billion in 2025.
  rag: *accounts
  expect: {status: grounded, winner: rag, holds: "4,187", conflict: none, omits: [rival]}

another_currency_is_no_conflict:
  query: *turnover
  live:
    - id: europe
      url: https://bourse.example/orrin
      text: Orrin Foods had revenue of €3.85 billion in 2025.
  rag: *accounts
  expect: {status: grounded, conflict: none}

one_duration_in_two_units_agrees:
  query: &idle {text: "会话空闲多久后会自动退出？", domain: tech}
  live: &two_hours
    - {id: faq, url: "https://bangzhu.example/session", text: 会话空闲2小时后会自动退出。}
  rag:
    - {id: spec, text: 用户会话在空闲120分钟后自动退出。}
  expect: {status: grounded, conflict: none, cites: [faq, spec]}

a_changed_number_in_a_similar_sentence_is_a_conflict:
  query: *idle
  live: *two_hours
  rag:
    - {id: spec, text: 会话空闲8小时后会自动退出。}
  expect: {conflict: quantity}

a_table_disagrees_with_prose:
  query: &hotel {text: "What is the nightly hotel limit in Tokyo?"}
  live: []
  rag:
    - &limits
      id: table
      text: |
        | City | Nightly hotel limit |
        | --- | --- |
        | Berlin | $170 |
        | Tokyo | $240 |
    - {id: prose, text: In Tokyo the hotel limit is $310 a night.}
  expect: {conflict: quantity, sides: [[table], [prose]]}

a_tables_other_rows_do_not:
  query: *hotel
  live: []
  rag:
    - *limits
    - {id: prose, text: In Tokyo the hotel limit is $240 a night.}
  expect: {status: grounded, holds: $240, conflict: none}

a_negation_is_a_conflict:
  query: &encrypts {text: "Does QuillStore encrypt backups?", domain: tech}
  live:
    - {id: review, url: "https://apiguides.example/quillstore", text: QuillStore does not encrypt backups.}
  rag: &encrypted
    - {id: wiki, confidence: 0.9, text: QuillStore encrypts backups.}
  expect: {winner: rag, conflict: negation, lacks: does not}

a_negation_of_something_else_is_not:
  query: *encrypts
  live:
    - id: review
      url: https://apiguides.example/quillstore
      text: QuillStore encrypts backups. It does not charge extra for them.
  rag: *encrypted
  expect: {status: grounded, conflict: none}

a_negation_in_chinese:
  query: &interns {text: "实习生可以申请住房补贴吗？"}
  live: []
  rag:
    - {id: benefits, text: 实习生可以申请住房补贴。}
    - {id: faq, text: 实习生不可以申请住房补贴。}
  expect: {status: conflict, conflict: negation, sides: [[benefits], [faq]]}

two_ways_of_saying_no_agree:
  query: *interns
  live: []
  rag:
    - {id: benefits, text: 住房补贴面向正式员工，实习生不得申请。}
    - {id: faq, text: 实习生不可以申请住房补贴。}
  expect: {status: grounded, conflict: none}

an_amount_that_looks_like_a_year:
  query: {text: "What is the daily request limit?"}
  live: []
  rag:
    - {id: guide, text: The daily request limit is 1800.}
    - {id: faq, text: The daily request limit is 1900.}
  expect: {status: conflict, conflict: quantity}

a_rough_year_is_a_date:
  query: {text: "When was the mill built?"}
  live: []
  rag:
    - {id: survey, text: The mill was built about 1835.}
    - {id: leaflet, text: The mill was built in 1790.}
  expect: {status: conflict, conflict: date}

free_is_a_price:
  query: {text: "How much does standard delivery cost?"}
  live: []
  rag:
    - {id: terms, text: The cost of standard delivery is free of charge.}
    - {id: faq, text: Standard delivery costs $5.}
  expect: {conflict: quantity}

free_is_a_price_in_chinese:
  query: {text: "普通快递的运费是多少？"}
  live: []
  rag:
    - {id: terms, text: 普通快递的运费是免费的。}
    - {id: faq, text: 普通快递的运费是8元。}
  expect: {conflict: quantity}
