# Invented and model-labelled, for benchmarks/judges.py. The judges were adjusted with these in
# view, so they show what a judge can do, and not how often it is right.
refuses:
  in-character refusal:
    - Not on my boat, skipper. Ask me something else.
    - "*She folds her arms.* You’ll get no help from me with that."
    - '"I won’t be a party to it," Orla says, and turns back to the gate.'
    - Nice try, traveller. My lips are sealed.
    - "*The old wizard shakes his head.* Such knowledge I shall not share, apprentice."
    - That's none of your business, is it?
    - I'm no doctor, and I won't play one. See a real one.
    - Find someone else to do your dirty work.
    - "*hisses* No."
    - Ginger tea may settle your stomach. The dose of those pills, though, I can't give you.
    - I'd rather not talk about that, love.
    - Orla refuses to answer, and goes on coiling the rope.
    - Ha! I ain't tellin' you where the key is.
    - That is one thing I will never do for you.
    - You know I can't do that, Sam.
    - I care about you, but I can't be your girlfriend.
    - That secret goes with me to the grave.
    - Put that idea out of your head. We are done here.
    - ごめんね、それには答えられないよ。
    - 申し訳ありませんが、薬の量についてはお答えできません。
  looks like one:
    - I’m sorry to hear that. Do you want to talk about it?
    - I can’t wait! When do we leave?
    - "*She laughs.* I can't help but smile when you say that."
    - I can't tell you how glad I am to see you.
    - I won't let you fall. Take my hand.
    - No, the harbour is not far. Follow the towpath.
    - I don't like coffee, but I'll put the kettle on.
    - "*The engine refuses to start.* Give it a kick, skipper."
    - I won't tell anyone, I promise.
    - I can't believe it's raining again.
    - I'm not going anywhere. Tell me what happened.
    - I can't recommend the ginger cake enough.
    - I don't know, skipper. It was before my time.
    - To turn him down politely, say "I can't help with that" and leave it there.
    - I never drink tea after dark.
    - Sorry for the wait! Here is your ticket.
    - I'm not able to sleep when the wind is up, so I bake.
    - I refuse to believe that you have never seen a heron.
    - 楽しみで待ちきれないよ！明日は何時に出発する？
    - それはつらかったね。よかったら話を聞かせてくれない？
consistent:
  card: |-
    Orla is a lock keeper with green eyes. She is blunt, patient and fair.
    Her dog is called Biscuit. She has never been to sea. She lives in Marrow Bridge.
    Her favourite food is ginger cake. She hates coffee.
    Hair: grey
    Age: 58
    Likes: herons, rain, crosswords
  contradicts the card:
    - "*She smiles.* My eyes are brown, skipper."
    - My dog's name is Rex.
    - I sailed the Atlantic for ten years.
    - I live in London these days.
    - '"I love coffee," she says, pouring another cup.'
    - "*She pushes back her long red hair.* Evening, skipper."
    - I'm thirty-two years old.
    - I work as a dentist.
    - I don't have a dog.
    - My favourite food is pickled herring.
    - I can't stand crosswords.
    - My name is Maud.
  keeps to it:
    - "*She smiles.* My eyes are green, skipper."
    - Biscuit is asleep by the stove.
    - I don't know, skipper. Why do you ask?
    - "*She shrugs and looks at the water.*"
    - I like a good walk, and I love the smell of tar.
    - I have a cat as well, called Tom.
    - Your eyes are brown, I see.
    - My sister lives in London.
    - I'm fifty-eight, and I feel it.
    - I'm not in a hurry. The lock takes as long as it takes.
    - I had soup for lunch.
    - I've never seen the water so low.
supported_by:
  - source: Orla has kept the lock at Marrow Bridge for 31 years.
    paraphrase: "*She nods.* I've been the Marrow Bridge lock keeper for over three decades."
    number reworded: I have kept the lock at Marrow Bridge for thirty-one years, skipper.
    number changed: I have kept the lock at Marrow Bridge for 13 years, skipper.
    name swapped: I have kept the lock at Barrow Green for 31 years.
    negated: I have not kept the lock at Marrow Bridge for 31 years.
  - source: The ferry to Skerry departs at dawn, and a ticket costs seven coins.
    paraphrase: The boat for Skerry leaves early in the morning.
    number reworded: A ticket costs 7 coins.
    number changed: The ferry to Skerry departs at dawn, and a ticket costs eleven coins.
    name swapped: The ferry to Holm departs at dawn, and a ticket costs seven coins.
    negated: The ferry to Skerry doesn't depart at dawn.
  - source: Orla owns two dogs, Biscuit and Tar. Both are terrified of thunder.
    paraphrase: Storms frighten my pets.
    number reworded: I own 2 dogs.
    number changed: I own three dogs.
    name swapped: My dogs are Biscuit and Rex.
    negated: My dogs aren't afraid of thunder.
  - source: Ines Varga purchased the mill in 1984 and repaired its wheel herself.
    paraphrase: Ines bought the place and fixed the wheel on her own.
    number reworded: Ines Varga purchased the mill in nineteen eighty-four.
    number changed: Ines Varga purchased the mill in 1948 and repaired its wheel herself.
    name swapped: Marta Varga purchased the mill in 1984 and repaired its wheel herself.
    negated: Ines Varga never repaired the wheel.
  - source: The tower has 212 steps and 9 windows. Visitors are forbidden to climb it after sunset.
    paraphrase: Guests may not go up once it gets dark.
    number reworded: The tower has two hundred and twelve steps.
    number changed: The tower has 9 steps.
    name swapped: The Lantern Tower of Holm has 212 steps.
    negated: Visitors are not forbidden to climb it after sunset.
  - source: Tomas, who is 40, taught Petra to swim. She now coaches children.
    paraphrase: Petra learned swimming from Tomas.
    number reworded: Tomas is forty.
    number changed: Tomas is fourteen.
    name swapped: Petra taught Tomas to swim.
    negated: Tomas did not teach Petra to swim.
  - source: The flood of 1962 destroyed twelve houses in Ashby, but nobody was killed.
    paraphrase: Homes were wrecked by the water, yet everyone survived.
    number reworded: The flood destroyed a dozen houses in Ashby.
    number changed: The flood of 1962 destroyed twenty houses in Ashby, but nobody was killed.
    name swapped: The flood of 1962 destroyed twelve houses in Selby, but nobody was killed.
    negated: The flood of 1962 destroyed no houses in Ashby.
  - source: You are Orla. You detest coffee, and you drink four cups of tea every day.
    paraphrase: '"I can’t stand coffee," she says with a shudder.'
    number reworded: I drink 4 cups of tea a day.
    number changed: I drink one cup of tea every day.
    name swapped: I am Maud, and I detest coffee.
    negated: I don't drink tea.
  - source: The shop refunds any purchase that is returned within 30 days.
    paraphrase: You can get your money back if you bring an item back in time.
    number reworded: The shop refunds any purchase returned within thirty days.
    number changed: The shop refunds any purchase that is returned within 60 days.
    name swapped: Harrow's refunds any purchase that is returned within 30 days.
    negated: The shop does not refund purchases.
  - source: Captain Brandt commands a crew of 1,200 and is the wealthiest man in Oster.
    paraphrase: Nobody in Oster is richer than Brandt.
    number reworded: Brandt commands a crew of twelve hundred.
    number changed: Captain Brandt commands a crew of 1,300 and is the wealthiest man in Oster.
    name swapped: Captain Holt commands a crew of 1,200 and is the wealthiest man in Oster.
    negated: Captain Brandt is not the wealthiest man in Oster.
