// A private page has the maps of one strategy, if it has any.

if (byId("maps")) {
  new HoldMaps(byId("maps")).show(byId("maps").dataset);
}
