<p>A note</p>
