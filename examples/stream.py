from realm_cli import Answer, Realm, Step

realm = Realm()  # or Realm("notes/.realm", model="small")
realm.index("sample_corpus")
print(realm.search("Berlin Wall", k=1)[0].path.name)
for event in realm.stream("Who directed Driving Miss Daisy?"):
    if isinstance(event, Step):
        print("paused" if event.paused else "step", event.text)
    elif isinstance(event, Answer):
        print(event.status, event.answer, [citation.quote for citation in event.citations])
