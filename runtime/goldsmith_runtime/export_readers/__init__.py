"""Reading exported tasks without the site: a `goldsmith` export, or the folder of a Harbor task."""
