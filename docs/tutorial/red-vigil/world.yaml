id: red-vigil-by-hand
name: Red Vigil, by hand
description: Grim vampire-hunters, who pay for their rites in blood.
setting: A river city where the dead keep houses. The hunters have sworn an oath, and it keeps accounts.
