// The page of one game.

const { table, names, game } = JSON.parse(byId("data").textContent);
const replay = new Replay(table);
replay.load(game, names);
replay.playUnlessStill();
onKeys(() => replay.keys);
