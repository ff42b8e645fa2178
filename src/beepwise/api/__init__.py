"""The public verbs. Each joins the layers below it and writes its output."""
