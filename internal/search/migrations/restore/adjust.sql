-- No running process may take the restored indexes for those that it has read.
UPDATE main.crow_search_state SET epoch = random();
