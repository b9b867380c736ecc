- id: the_crypt
  name: The Crypt
  people:
    - { id: sexton, name: The sexton, creature: thrall, hostile: true }
  scenes:
    - id: stair
      title: The Crypt Stair
      text: The sexton has been dead a week, and is still guarding the door.
      people: [sexton]
      checks:
        - id: slip_past
          label: Slip past him
          when: [I sneak by in the dark]
          check: check
          stat: guile
          success: { text: He never turns his head., effects: [{ kind: scene, scene: vault }] }
          failure: { text: He smells you., effects: [{ kind: fight }] }
      exits:
        - { id: down, label: Go down, to: vault, needs: "@down.sexton" }
    - id: vault
      title: The Vault
      text: The coffin is empty, and the cushion is still dented.
      ending: true
