<h1>Posts</h1>
