"""Downloads, loads and looks up servants, craft essences, mystic codes and quests."""
