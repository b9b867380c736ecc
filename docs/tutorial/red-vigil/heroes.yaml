- id: mara
  name: Mara
  stats: { might: 2, guile: 0, nerve: 1 }
  knows: [blood_strike]
