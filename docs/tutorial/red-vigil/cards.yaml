- id: debt_called
  name: The debt is called
  on: use
  of: [blood_strike]
  needs: "@blood_debt >= 3"
  text: The oath takes what it is owed.
  effects:
    - { kind: damage, amount: "@blood_debt", to: self }
    - { kind: track, track: blood_debt, op: "=", amount: 0 }
