- name: The third Blood strike calls the debt
  world: .
  cast:
    mara: { stats: { might: 2 }, knows: [blood_strike], tracks: { blood_debt: 2 } }
    thrall: { creature: thrall }
  steps:
    - who: mara
      use: blood_strike
      targets: [thrall]
      dice: { d6: [4, 4], d8: 5 }
      expect: { outcome: success, thrall.hp: 4, mara.blood_oath: 4, mara.hp: 9, mara.blood_debt: 0 }

- name: With too little Blood Oath, it is refused
  world: .
  cast:
    mara: { knows: [blood_strike], tracks: { blood_oath: 1 } }
  steps:
    - who: mara
      use: blood_strike
      expect: { refused: not enough Blood Oath, mara.blood_oath: 1 }
