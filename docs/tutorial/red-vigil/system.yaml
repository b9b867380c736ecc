stats:
  - { id: might, name: Might }
  - { id: guile, name: Guile }
  - { id: nerve, name: Nerve }
tracks:
  - { id: hp, name: Health, max: 12 }
  - { id: blood_oath, name: Blood Oath, max: 6 }
  - { id: blood_debt, name: Blood Debt, max: 6, starts: empty }
health: { track: hp }

rolls:
  - id: two_dice
    dice: 2d6
    bands:
      - { outcome: success, needs: "@total >= 10" }
      - { outcome: partial, needs: "@total >= 7" }
    words: { partial: Success at a cost }
checks:
  - id: check
    name: Check
    kind: check
    stats:
      might: Lifting, climbing or breaking a door open
      guile: Sneaking, lying or searching a place
      nerve: Resisting fear, or a vampire's call
  - id: strike
    name: Strike
    stat: might
    when: Hitting, stabbing or kicking a foe
    onHit: [{ kind: damage, amount: 1d6 }]

checking:
  costly: [failure, partial]
  risks:
    - id: wound
      name: Wound
      text: It draws blood.
      severity: 1d4
      effects: [{ kind: damage, amount: "@severity", to: self }]
fights:
  rhythm: consequences
  rolls: [strike]
  ways:
    - id: dawn
      label: Wake at dawn
      text: You were left alive. That is not a kindness.
      effects: [{ kind: track, track: hp, amount: 6 }]

powers: { called: Rites }
rests:
  - { id: sleep, name: Sleep, time: 8 hours, refills: [hp, blood_oath] }
growth:
  stats: { array: [2, 1, 0] }
  picks: [{ id: rites, name: Rite, count: 1 }]
