- id: thrall
  name: Thrall
  max: { hp: 9 }
  threats:
    - Its nails open your sleeve, and the arm inside it.
    - Its teeth find your wrist.
