"""Maps that are painted by chance, and so come with exact labels. They hold what the real maps have too little of."""
