function shouldRoll(turnTotal) { return turnTotal < 20; }
