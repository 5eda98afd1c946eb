if (byId("maps")) holdMaps().show(byId("maps").dataset);
